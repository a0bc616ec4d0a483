//! Facts, steps and the solver that finds why a cold start fails.
