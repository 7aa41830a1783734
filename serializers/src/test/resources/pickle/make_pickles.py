"""Prints pickles of every protocol, by Python's C and pure picklers: what is held, how it was written, and Base64.

The classes stand in for Petastorm's and PySpark's, with their names and attributes. Run it with Python 2.7, and with
Python 3 on NumPy 1 and on NumPy 2:

for python in ...; do $python make_pickles.py; done | gzip -9n > pickles.tsv.gz
"""

import base64
import collections
import decimal
import pickle
import sys
import types

import numpy as np

PYTHON_2 = sys.version_info[0] == 2
LONG = type(2**64)
TEXT = type(b"".decode())
NAMES = ("name", "numpy_dtype", "shape", "codec", "nullable")


def publish(module, thing):
    parts = module.split(".")
    for end in range(1, len(parts) + 1):
        name = ".".join(parts[:end])
        sys.modules.setdefault(name, types.ModuleType(name))
    thing.__module__ = module
    setattr(sys.modules[module], thing.__name__, thing)
    return thing


def instance(module, name, **attributes):
    known = getattr(sys.modules.get(module), name, None)
    result = (known or publish(module, type(name, (object,), {})))()
    result.__dict__.update(attributes)
    return result


def _restore(name, fields, value):
    raise NotImplementedError


class Custom:
    """In Python 2 this is an old-style class, which has instructions of its own."""


def schema(package, through_spark):
    field = publish(package + ".unischema", collections.namedtuple("UnischemaField", NAMES))
    if through_spark:
        publish("pyspark.serializers", _restore)
        field.__reduce__ = lambda self: (_restore, ("UnischemaField", NAMES, tuple(self)))

    def codec(name, **attributes):
        return instance(package + ".codecs", name, **attributes)

    def scalar(spark_type):
        return codec("ScalarCodec", _spark_type=instance("pyspark.sql.types", spark_type))

    custom = publish("acme.codecs", Custom)()
    custom.state = [custom, {1, 2}, frozenset([3]), bytearray(b"\xff"), 10**40, 1j, np.eye(2), collections.deque([1])]
    array = codec("NdarrayCodec")
    rows = [
        ("id", np.int64, (), scalar("LongType")),
        ("gr\xc3\xb6\xc3\x9fe" if PYTHON_2 else "gr\xf6\xdfe", np.uint8, None, None),
        (np.array([b"flag".decode()])[0], np.bool_, (), scalar("BooleanType")),
        ("text", np.dtype("U").type, (None,), array),
        ("raw", np.bytes_, [None, 2], array),
        ("custom", np.float32, (2,), custom),
        ("lookalike", np.float32, (2,), instance("acme.codecs", "NdarrayCodec")),
        ("photo", np.uint16, (LONG(4), np.int64(300), np.uint8(3)), codec("CompressedImageCodec", _quality=80)),
        ("zipped", np.dtype(">f2"), (0, np.int32(-1), 5), codec("CompressedNdarrayCodec")),
        ("wide", np.int64 if PYTHON_2 else np.longlong, (), array),
        ("waves", np.complex64, (None,), array),
        ("times", np.datetime64, (3,), array),
        ("millis", np.dtype("M8[ms]"), (3,), array),
        ("spans", np.timedelta64, (3,), array),
        ("day", np.datetime64, (), scalar("DateType")),
        ("price", decimal.Decimal, (), scalar("DecimalType")),
        ("things", np.object_, (None,), array),
        ("pairs", np.dtype("i4,f4"), (2,), array),
        ("count", int, (1,), scalar("LongType")),
        ("scores", float, (None,), scalar("ArrayType")),
        ("label", str, (), scalar("StringType")),
        ("vast", np.uint8, (2**20, 2**20), array),
    ]
    fields = collections.OrderedDict((row[0], field(*(row + (False,)))) for row in rows)
    return instance(package + ".unischema", "Unischema", id=fields["id"], _fields=fields, _name="Sample")


def plain_values():
    loop = ([],)
    loop[0].append(loop)
    numbers = [0, 1, -1, 255, 256, 65536, -(2**31), 2**31, 2**63 - 1, -(2**63), 2**63, -(10**700)]
    text = TEXT(b"\xc3\xa9\xe2\x82\xac\xf0\x9f\x98\x80\n\\u0041\\", "utf-8")
    others = [None, True, False, -1.5, float("inf"), text, b"\x00\xff'\"\\\n\t", {7: (1, 2, 3, 4)}]
    return [numbers + others, loop, [[i] for i in range(300)] * 2]


def show(what, value):
    picklers = {"pure": pickle.dumps if PYTHON_2 else pickle._dumps}
    picklers["C"] = __import__("cPickle").dumps if PYTHON_2 else pickle.dumps
    for name, dumps in sorted(picklers.items()):
        for protocol in range(pickle.HIGHEST_PROTOCOL + 1):
            how = ["Python", sys.version.split()[0], "NumPy", np.__version__, name, "protocol", str(protocol)]
            print("\t".join([what, " ".join(how), base64.b64encode(dumps(value, protocol)).decode()]))


show("values", plain_values())
show("schema", schema("petastorm", False))
show("schema through PySpark", schema("petastorm", True))
if PYTHON_2:
    show("schema of av.ml", schema("av.ml.dataset_toolkit", True))
    show("schema of av.experimental", schema("av.experimental.deepdrive.dataset_toolkit", True))
