package io.carbyne.core.connect.task;

/** Some encoded rows of one bucket of a shuffle. */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
public record Piece(int bucket, byte[] rows) {}
