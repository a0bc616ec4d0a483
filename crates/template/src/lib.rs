//! Go templates with Sprig's functions, keeping origins.
