// FLINT's integers, for source files only.
#pragma once

#include <flint/flint.h>
#include <flint/fmpz.h>
#include <flint/ulong_extras.h>
#include <gmp.h>
