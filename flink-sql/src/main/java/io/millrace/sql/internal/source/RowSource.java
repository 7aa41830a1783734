package io.millrace.sql.internal.source;

import io.millrace.source.internal.OpaqueSource;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.api.connector.source.SourceSplit;
import org.apache.flink.table.data.RowData;

/** The source that runs a table scan. */
final class RowSource extends OpaqueSource<RowData> {
    private static final long serialVersionUID = 1L;

    private final long limit;

    RowSource(Source<RowData, ?, ?> source, long limit) {
        super(source);
        this.limit = limit;
    }

    @Override
    public SourceReader<RowData, SourceSplit> createReader(SourceReaderContext context) throws Exception {
        SourceReader<RowData, SourceSplit> reader = super.createReader(context);
        return limit == Long.MAX_VALUE ? reader : new LimitedReader(reader, limit);
    }
}
