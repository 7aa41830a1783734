package io.millrace.tensors.internal.filter;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.millrace.tensors.ColumnType;
import io.millrace.tensors.internal.layout.Bytes;
import io.millrace.tensors.internal.layout.ColumnData;
import java.security.DigestException;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;

/**
 * HASH_SPLIT, which is Petastorm's {@code in_pseudorandom_split}: the MD5 of Python's {@code str(value)}, as a
 * big-endian number modulo 2^63 - 1, lies between two fractions of 2^63 - 2.
 */
final class HashProbe implements Probe.Single {
    private static final long MODULUS = Long.MAX_VALUE;

    private final ColumnType type;
    private final PythonText text;
    private final MessageDigest md5;
    private final byte[] digest = new byte[16];
    private final long low;
    private final long high;
    private final byte ofNull;

    HashProbe(ColumnType type, double low, double high) {
        this.type = type;
        this.low = border(low);
        this.high = border(high);
        text = new PythonText(type);
        try {
            md5 = MessageDigest.getInstance("MD5");
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalArgumentException("HASH_SPLIT needs MD5, which this JVM's security settings leave out", e);
        }
        md5.update("None".getBytes(US_ASCII));
        ofNull = finish();
    }

    @Override
    public void test(ColumnData data, int[] rows, int count, byte[] truths) {
        for (int i = 0; i < count; i++) {
            if (data.isNull(rows[i])) {
                truths[i] = ofNull;
            } else {
                text.write(data, rows[i], md5);
                truths[i] = finish();
            }
        }
    }

    @Override
    public int outcomes(ValueRange range) {
        int ofValue = (low < high ? Truth.TRUE : 0) | (low > 0 || high < MODULUS ? Truth.FALSE : 0);
        return (range.mayHaveNull() ? ofNull : 0) | (range.mayHaveNonNull(type) ? ofValue : 0);
    }

    /**
     * The first hash at or above a fraction. Python multiplies as floats, where 2^63 - 2 is 2^63, and then compares the
     * integer hash with the product exactly. The cast makes 2^63 the modulus, which is above every hash too.
     */
    private static long border(double fraction) {
        return (long) Math.ceil(fraction * 0x1p63);
    }

    private byte finish() {
        try {
            md5.digest(digest, 0, digest.length);
        } catch (DigestException e) {
            throw new IllegalStateException(e);
        }
        long upper = reduce(Long.reverseBytes(Bytes.getLong(digest, 0)));
        long lower = reduce(Long.reverseBytes(Bytes.getLong(digest, 8)));
        // The upper word counts 2^64 times, which is 2 in this modulus.
        long hash = reduce(reduce(2 * upper) + lower);
        return Truth.of(low <= hash && hash < high);
    }

    private static long reduce(long unsigned) {
        return Long.remainderUnsigned(unsigned, MODULUS);
    }
}
