//! What differs between operating systems: secrets, local sockets and peer identity.
