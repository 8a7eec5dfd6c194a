//! Steps that rest on there being one solution.

pub(super) mod graves;
pub(super) mod loops;
