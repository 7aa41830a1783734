package io.millrace.serializers.parquet;

import io.millrace.serializers.parquet.RawFile.Page;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.DataPageHeaderV2;
import org.apache.parquet.format.DictionaryPageHeader;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.SchemaElement;

/** Ways to spoil a copy of a file. */
enum Damage {
    CUT_SHORT,
    HOLE,
    ANY_BYTES,
    FOOTER_BYTES,
    FOOTER_LENGTHS,
    FOOTER_FIGURES,
    SCHEMA,
    HEADER_BYTES,
    HEADER_FIGURES,
    BODY_BYTES,
    BODY_LENGTHS,
    AGREED_COUNTS;

    private static final long[] ABSURD = {
        0,
        1,
        -1,
        1 << 20,
        30 << 20,
        1 << 28,
        1 << 30,
        Integer.MAX_VALUE - 20,
        Integer.MAX_VALUE,
        Integer.MIN_VALUE,
        1L << 40,
        Long.MAX_VALUE,
        Long.MIN_VALUE
    };

    /** Large numbers as run headers of both kinds, as the size of a Thrift list of each kind, and as plain lengths. */
    private static final List<String> LENGTHS = List.of(
            "feffffff07",
            "ffffffff07",
            "feffffff0f",
            "ffffffffffffffffff01",
            "8080808001",
            "ffffff2f",
            "fcf0ffffff07",
            "fcffffff2f",
            "f8ffffff2f",
            "f5ffffff2f",
            "f6ffffff2f",
            "ffffff7f",
            "00000080",
            "ffffffff",
            "00000001");

    byte[] apply(byte[] sound, Random random) throws IOException {
        RawFile file = RawFile.parse(sound);
        Page page = pick(file.pages(), random);
        int footer = RawFile.footerStart(sound);
        return switch (this) {
            case CUT_SHORT -> Arrays.copyOf(sound, random.nextInt(sound.length));
            case HOLE ->
                RawFile.join(
                        Arrays.copyOf(sound, random.nextInt(footer)),
                        Arrays.copyOfRange(sound, footer, sound.length - 8));
            case ANY_BYTES -> change(sound.clone(), 0, sound.length, random);
            case FOOTER_BYTES -> change(sound.clone(), footer, sound.length - 4, random);
            case FOOTER_LENGTHS -> {
                int at = random.nextInt(footer, sound.length - 8);
                ByteArrayOutputStream spliced = new ByteArrayOutputStream();
                spliced.write(sound, footer, at - footer);
                spliced.write(RawFile.hex(pick(LENGTHS, random)));
                spliced.write(sound, at + 1, sound.length - 9 - at);
                yield RawFile.join(Arrays.copyOf(sound, footer), spliced.toByteArray());
            }
            case FOOTER_FIGURES -> file.bytes(() -> changeFigure(file, random));
            case SCHEMA -> file.bytes(() -> changeElement(pick(file.footer().getSchema(), random), random));
            case HEADER_BYTES -> {
                byte[] bytes = file.bytes();
                int start = (int) pick(file.metadata(), random).getData_page_offset();
                yield change(bytes, start, start + 24, random);
            }
            case HEADER_FIGURES -> {
                changeHeader(page.header(), random);
                yield file.bytes();
            }
            case BODY_BYTES -> {
                change(page.body(), 0, Math.min(page.body().length, 8 << random.nextInt(12)), random);
                yield file.bytes();
            }
            case BODY_LENGTHS -> {
                byte[] length = RawFile.hex(pick(LENGTHS, random));
                int at = random.nextInt(1 + Math.min(page.body().length, 4 << random.nextInt(8)));
                System.arraycopy(length, 0, page.body(), at, Math.min(length.length, page.body().length - at));
                yield file.bytes();
            }
            case AGREED_COUNTS -> {
                inflateCounts(file, 1 << random.nextInt(31));
                yield file.bytes();
            }
        };
    }

    static <T> T pick(List<T> choices, Random random) {
        return choices.get(random.nextInt(choices.size()));
    }

    private static byte[] change(byte[] bytes, int from, int end, Random random) {
        for (int left = 1 + random.nextInt(3); left > 0 && from < end; left--) {
            bytes[random.nextInt(from, end)] ^=
                    (byte) (random.nextBoolean() ? 1 << random.nextInt(8) : random.nextInt());
        }
        return bytes;
    }

    private static long absurd(long sound, Random random) {
        return random.nextInt(3) == 0 ? sound + random.nextInt(-9, 10) : ABSURD[random.nextInt(ABSURD.length)];
    }

    private static void changeFigure(RawFile file, Random random) {
        RowGroup group = pick(file.footer().getRow_groups(), random);
        ColumnMetaData chunk = pick(group.getColumns(), random).getMeta_data();
        switch (random.nextInt(8)) {
            case 0 -> file.footer().setNum_rows(absurd(file.footer().getNum_rows(), random));
            case 1 -> {
                long added = absurd(group.getNum_rows(), random) - group.getNum_rows();
                file.footer().setNum_rows(0);
                group.num_rows += added;
                group.getColumns().forEach(column -> column.getMeta_data().num_values += added);
            }
            case 2 -> chunk.setNum_values(absurd(chunk.getNum_values(), random));
            case 3 -> chunk.setTotal_compressed_size(absurd(chunk.getTotal_compressed_size(), random));
            case 4 -> chunk.setTotal_uncompressed_size(absurd(chunk.getTotal_uncompressed_size(), random));
            case 5 -> chunk.setData_page_offset(absurd(chunk.getData_page_offset(), random));
            case 6 -> chunk.setDictionary_page_offset(absurd(chunk.getData_page_offset(), random));
            default -> chunk.setCodec(pick(List.of(CompressionCodec.values()), random));
        }
    }

    private static void changeElement(SchemaElement element, Random random) {
        switch (element.getType_length() > 0 && random.nextBoolean() ? 0 : random.nextInt(5)) {
            case 0 -> element.setType_length((int) absurd(element.getType_length(), random));
            case 1 -> element.setNum_children((int) absurd(element.getNum_children(), random));
            case 2 -> element.setRepetition_type(pick(List.of(FieldRepetitionType.values()), random));
            case 3 ->
                element.setConverted_type(pick(List.of(ConvertedType.values()), random))
                        .unsetLogicalType();
            default ->
                element.setConverted_type(ConvertedType.DECIMAL)
                        .setPrecision((int) absurd(38, random))
                        .unsetLogicalType();
        }
    }

    private static void changeHeader(PageHeader header, Random random) {
        Encoding encoding = pick(List.of(Encoding.values()), random);
        int choice = random.nextInt(7);
        if (choice == 0) {
            header.setUncompressed_page_size((int) absurd(header.getUncompressed_page_size(), random));
        } else if (choice == 1) {
            header.setCompressed_page_size((int) absurd(header.getCompressed_page_size(), random));
        } else if (header.isSetDictionary_page_header()) {
            DictionaryPageHeader dictionary = header.getDictionary_page_header();
            dictionary.setNum_values((int) absurd(dictionary.getNum_values(), random));
        } else if (header.isSetData_page_header()) {
            DataPageHeader v1 = header.getData_page_header();
            switch (choice) {
                case 2 -> v1.setNum_values((int) absurd(v1.getNum_values(), random));
                case 3 -> v1.setDefinition_level_encoding(Encoding.BIT_PACKED);
                case 4 -> v1.setRepetition_level_encoding(encoding);
                default -> v1.setEncoding(encoding);
            }
        } else {
            DataPageHeaderV2 v2 = header.getData_page_header_v2();
            switch (choice) {
                case 2 -> v2.setNum_values((int) absurd(v2.getNum_values(), random));
                case 3 ->
                    v2.setDefinition_levels_byte_length((int) absurd(v2.getDefinition_levels_byte_length(), random));
                case 4 ->
                    v2.setRepetition_levels_byte_length((int) absurd(v2.getRepetition_levels_byte_length(), random));
                case 5 -> v2.setIs_compressed(!v2.isIs_compressed());
                default -> v2.setEncoding(encoding);
            }
        }
    }

    /** The footer and the page headers agree on more rows, so that only the decoders can tell. */
    private static void inflateCounts(RawFile file, int added) {
        RowGroup group = file.footer().getRow_groups().get(0);
        file.footer().num_rows += added;
        group.num_rows += added;
        for (int i = 0; i < group.getColumnsSize(); i++) {
            group.getColumns().get(i).getMeta_data().num_values += added;
            PageHeader last =
                    file.chunks().get(i).get(file.chunks().get(i).size() - 1).header();
            if (last.isSetData_page_header()) {
                last.getData_page_header().num_values += added;
            } else {
                last.getData_page_header_v2().num_values += added;
            }
        }
    }
}
