package io.millrace.splits.internal.live;

import io.millrace.splits.internal.discovery.Dataset;
import io.millrace.splits.internal.discovery.FileLister;
import io.millrace.splits.internal.discovery.Folders;
import io.millrace.splits.internal.discovery.ListedFile;
import io.millrace.splits.internal.discovery.Listing;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.apache.flink.core.fs.Path;
import org.jspecify.annotations.Nullable;

/** Lists folders, and takes each finished file that it does not remember, whatever its name or its time. */
final class FolderWatch implements Discovery {
    private final List<String> locations;
    private final @Nullable Long since;
    private final Intake intake;
    private final WatchReport report;

    FolderWatch(List<String> locations, @Nullable Long since, Intake intake, WatchReport report) {
        this.locations = locations;
        this.since = since;
        this.intake = intake;
        this.report = report;
    }

    @Override
    public Look look(Cursor cursor, int room, long reached) {
        // A copy, since a checkpoint may be storing the cursor meanwhile.
        SortedMap<String, SeenFile> seen =
                cursor instanceof Cursor.Files files ? new TreeMap<>(files.seen()) : new TreeMap<>();
        List<Intake.Taken> taken = new ArrayList<>();
        if (intake.isEmpty()) {
            Listing listing = FileLister.listChanging(locations);
            if (cursor instanceof Cursor.Start && since != null) {
                listing.files().stream()
                        .filter(file -> file.modified() <= since)
                        .forEach(file -> seen.put(file.path().toString(), SeenFile.of(file, null)));
            }
            forgetDeleted(seen, listing);
            List<ListedFile> fresh = listing.files().stream()
                    .filter(file -> mayBeNew(file, seen))
                    .sorted(Comparator.comparingLong(ListedFile::modified))
                    .toList();
            report.onlyWaitingFor(fresh.stream().map(ListedFile::path).collect(Collectors.toSet()));
            taken.addAll(intake.offer(Dataset.of(locations, listing, fresh), reached));
        }
        taken.addAll(intake.admit(room));
        List<PendingGroup> groups = new ArrayList<>();
        for (Intake.Taken file : taken) {
            if (remember(seen, file)) {
                groups.addAll(file.groups());
            }
        }
        report.remembers(seen.size());
        return new Look(new Cursor.Files(seen), groups, intake.heldBack());
    }

    /** A listing may miss a file that is being swapped for its copy, so it takes two to forget one. */
    private static void forgetDeleted(SortedMap<String, SeenFile> seen, Listing listing) {
        Set<String> present = new HashSet<>();
        listing.files().forEach(file -> present.add(file.path().toString()));
        // While a whole folder is away, its files are not known to be deleted.
        for (Path folder : listing.missing()) {
            seen.keySet().stream()
                    .filter(path -> Folders.holds(folder, new Path(path).getPath()))
                    .forEach(present::add);
        }
        seen.entrySet().removeIf(entry -> entry.getValue().missed() && !present.contains(entry.getKey()));
        seen.replaceAll((path, file) -> file.missed() == present.contains(path) ? file.missed(!file.missed()) : file);
    }

    /** Of a file that was passed over, only the length can tell. */
    private boolean mayBeNew(ListedFile file, SortedMap<String, SeenFile> seen) {
        SeenFile known = seen.get(file.path().toString());
        if (known == null || known.length() != file.length()) {
            return true;
        } else if (known.modified() != file.modified() && known.checksum() == null) {
            seen.put(file.path().toString(), SeenFile.of(file, null));
            report.warn(file.name() + " has a new time but the same length, and is still passed over.");
            return false;
        }
        return known.modified() != file.modified();
    }

    /** Whether the file is new, and not one that was only touched or copied back. */
    private boolean remember(SortedMap<String, SeenFile> seen, Intake.Taken taken) {
        ListedFile file = taken.file();
        SeenFile old = seen.put(file.path().toString(), SeenFile.of(file, taken.checksum()));
        if (old == null || old.checksum() == null) {
            return true;
        } else if (old.length() == file.length() && old.checksum().equals(taken.checksum())) {
            report.warn(file.name() + " has a new time but the same length and footer, and is not read again.");
            return false;
        }
        report.warn(file.name() + " was replaced by another file, which is read as a new one.");
        return true;
    }
}
