"""The demands that only Vela's Python core makes. It reads shapes as they are stored, and ignores dynamic axes."""
