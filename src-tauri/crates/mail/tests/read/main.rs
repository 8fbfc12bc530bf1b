//! Reading mail, through the public functions.

mod cases;
