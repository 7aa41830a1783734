package io.millrace.splits.internal.plan;

/** A file as it was when it was planned. Its length and its footer's checksum show if it has been replaced since. */
public record DataFile(String path, long length, int footerChecksum) {}
