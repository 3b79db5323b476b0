package io.carbyne.core.connect.task;

import java.io.Serializable;

/** Finds a task's room to sort, in the process where the task runs. */
public interface Scratch extends Serializable {
  SortSpace space();
}
