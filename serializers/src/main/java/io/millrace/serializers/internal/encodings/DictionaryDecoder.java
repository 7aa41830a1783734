package io.millrace.serializers.internal.encodings;

import io.millrace.serializers.internal.io.ByteCursor;

/** Dictionary ids: their width in one byte, then runs. */
final class DictionaryDecoder implements ValueDecoder {
    private final HybridDecoder ids;
    private final ValueDictionary dictionary;

    DictionaryDecoder(ByteCursor input, ValueDictionary dictionary) {
        ids = new HybridDecoder(input, input.readByte());
        this.dictionary = dictionary;
    }

    @Override
    public int bytesPerValue() {
        return dictionary.longestValue();
    }

    @Override
    public void skip(int count) {
        ids.skip(count);
    }

    @Override
    public void skipFirst(int count, RunMarks marks) {
        ids.skipFirst(count, marks);
    }

    @Override
    public void read(int count, ValueBuffer target) {
        dictionary.gather(ids, count, target);
    }

    @Override
    public int readStripped(int count, byte[] header, ValueBuffer target) {
        return dictionary instanceof PageDictionary cells ? cells.gatherStripped(ids, count, header, target) : 0;
    }
}
