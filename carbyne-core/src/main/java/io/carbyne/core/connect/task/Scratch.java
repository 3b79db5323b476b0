package io.carbyne.core.connect.task;

import java.io.Serializable;

/** Supplies a task's memory and disk for sorting, in the process where the task runs. */
public interface Scratch extends Serializable {
  SortSpace space();
}
