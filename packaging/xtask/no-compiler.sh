#!/bin/sh
# Stands in for another system's C compiler and archiver. Clippy links nothing, so empty files will do.
previous=
for argument; do
    case $previous in -o) : >"$argument" ;; esac
    case $argument in
    -Fo*) : >"${argument#-Fo}" ;;
    -out:*) : >"${argument#-out:}" ;;
    *.a) : >"$argument" ;;
    esac
    previous=$argument
done
