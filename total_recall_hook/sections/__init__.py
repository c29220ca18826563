"""How a file divides into sections, and which of them could leave it."""
