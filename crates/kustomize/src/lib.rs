//! kustomize and Flux's build, in process, keeping origins.
