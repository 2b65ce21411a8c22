"""Draw small models straight from the builder: every kernel in every type, most with one thing changed."""
