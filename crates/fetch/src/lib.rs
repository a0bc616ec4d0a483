//! The cache of charts, remote bases and sources, and the code that fills it.
