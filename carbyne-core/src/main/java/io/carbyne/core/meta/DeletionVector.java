package io.carbyne.core.meta;

import java.io.Serializable;

/**
 * Where the bitmap of a data file's deleted rows is stored.
 *
 * @param rows how many are deleted
 */
public record DeletionVector(String path, long offset, int length, int checksum, int rows)
    implements Serializable {}
