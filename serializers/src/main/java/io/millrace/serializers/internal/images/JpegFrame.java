package io.millrace.serializers.internal.images;

import java.util.ArrayList;
import java.util.List;

/** The size of a JPEG, and how its components sample it. */
record JpegFrame(boolean progressive, int height, int width, List<Component> components, int mostAcross, int mostDown) {
    /** A component has {@code across} by {@code down} blocks of 8x8 samples in each of the image's coded units. */
    record Component(int id, int across, int down, int quantizationTable) {}

    static JpegFrame read(JpegSegments segments, boolean progressive) {
        int depth = segments.readByte();
        int height = segments.readShort();
        int width = segments.readShort();
        int count = segments.readByte();
        if (depth != 8) {
            throw ImageHeaders.unsupported("a JPEG of " + depth + " bits a sample");
        } else if (height == 0 || width == 0) {
            throw JpegSegments.damaged("its size is " + height + "x" + width);
        } else if (count != 1 && count != 3 && count != 4) {
            throw ImageHeaders.unsupported("a JPEG of " + count + " components");
        }
        List<Component> components = new ArrayList<>();
        int mostAcross = 1;
        int mostDown = 1;
        for (int i = 0; i < count; i++) {
            int id = segments.readByte();
            int sampling = segments.readByte();
            int across = sampling >> 4;
            int down = sampling & 15;
            if (across < 1 || across > 4 || down < 1 || down > 4) {
                throw JpegSegments.damaged("a component has the sampling factors " + across + "x" + down);
            }
            components.add(new Component(id, across, down, segments.readByte()));
            mostAcross = Math.max(mostAcross, across);
            mostDown = Math.max(mostDown, down);
        }
        for (Component component : components) {
            if (mostAcross % component.across() != 0 || mostDown % component.down() != 0) {
                throw ImageHeaders.unsupported("a JPEG that is subsampled by a fraction");
            }
        }
        return new JpegFrame(progressive, height, width, components, mostAcross, mostDown);
    }

    int unitsAcross() {
        return (width - 1) / (8 * mostAcross) + 1;
    }

    int unitsDown() {
        return (height - 1) / (8 * mostDown) + 1;
    }
}
