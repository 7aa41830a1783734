package io.millrace.serializers.internal.pages;

import io.millrace.serializers.internal.footer.RowGroupInfo;
import java.util.HashMap;
import java.util.Map;

/**
 * What a reader has learnt of where the pages of one row group lie. Whoever comes back for other rows of that row group
 * keeps it, so that no page is scouted and no index fetched twice. It holds no file, and is not
 * thread-safe.
 */
public final class PageMaps {
    private static final int BYTES = 128;

    private final Map<Integer, PageMap> byLeaf = new HashMap<>();

    private long pageRoom;

    /** Keeps no page. */
    public PageMaps() {
        this(0);
    }

    /** Also keeps pages that serve many slices, unpacked, up to so many bytes. */
    public PageMaps(long pageRoom) {
        this.pageRoom = pageRoom;
    }

    /** Takes room for a page, or gives it back if the size is negative. False if there is none. */
    boolean reserve(long bytes) {
        boolean fits = hasRoom(bytes);
        pageRoom -= fits ? bytes : 0;
        return fits;
    }

    boolean hasRoom(long bytes) {
        return bytes <= pageRoom;
    }

    public PageMap of(RowGroupInfo group, int leaf) {
        return byLeaf.computeIfAbsent(leaf, index -> new PageMap(group.chunks().get(index), group.rows(), this));
    }

    /** Lets go of the kept pages, and still knows where all pages lie. */
    public void dropPages() {
        byLeaf.values().forEach(PageMap::dropPages);
    }

    /** An estimate, which grows as the row group is read. */
    public long heapBytes() {
        long bytes = BYTES;
        for (PageMap map : byLeaf.values()) {
            bytes += map.heapBytes();
        }
        return bytes;
    }
}
