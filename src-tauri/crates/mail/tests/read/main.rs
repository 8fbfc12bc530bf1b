//! Reading mail, through the public functions.

mod cases;
mod decoding;
mod limits;
mod make;
mod pages;
mod parts;
mod quotes;
