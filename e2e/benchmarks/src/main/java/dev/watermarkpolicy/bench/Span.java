package dev.watermarkpolicy.bench;

/**
 * The event times whose windows are judged. Losses count up to {@code last}, delays from {@code
 * first} on. Event time runs {@code offsetMillis} ahead of the clock.
 */
record Span(long first, long last, long offsetMillis) {}
