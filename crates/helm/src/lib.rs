//! Renders and fetches Helm charts with the helm binary.
