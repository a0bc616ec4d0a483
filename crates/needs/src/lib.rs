//! What a Kubernetes object needs and yields.
