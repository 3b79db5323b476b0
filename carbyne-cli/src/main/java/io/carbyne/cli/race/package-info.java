/** Times table formats against each other for the demo. The benchmarks build on these classes. */
@NullMarked
package io.carbyne.cli.race;

import org.jspecify.annotations.NullMarked;
