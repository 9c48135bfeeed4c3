package dev.watermarkpolicy.example;

/** A record of the topic, such as {@code {"kind":"order","ts":1767225600000}}. */
public record Order(String kind, long ts) {}
