//! Reads a repository and lowers it to groundup's model.
