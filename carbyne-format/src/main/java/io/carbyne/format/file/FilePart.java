package io.carbyne.format.file;

import io.carbyne.format.storage.ByteRange;

/**
 * Some bytes of a data file that have a checksum of their own.
 *
 * @param name what an error calls them
 */
record FilePart(String name, ByteRange range, int checksum) {}
