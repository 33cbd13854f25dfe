# From the top down, since a folder leaves out what has been taken from it.
zeroword_library(package AS light FOLDERS package DEPENDS zeroword_tuning)
zeroword_embed(zeroword_package python_templates.inc package/python/templates/*)
zeroword_embed(zeroword_package sqisign_templates.inc package/sqisign/templates/*)
zeroword_embed(zeroword_package rust_templates.inc package/rust/templates/*)
zeroword_library(tuning AS light FOLDERS choose DEPENDS zeroword_ladder zeroword_tower zeroword_timing)

zeroword_library(ladder AS light FOLDERS library/ladder DEPENDS zeroword_formula)
zeroword_embed(zeroword_ladder ladder_templates.inc library/ladder/templates/*)
zeroword_embed(zeroword_ladder x25519_templates.inc library/ladder/x25519/templates/*)

zeroword_library(tower AS light FOLDERS library/tower DEPENDS zeroword_formula)

zeroword_library(formula AS light FOLDERS formula formulas DEPENDS zeroword_field)
zeroword_embed(zeroword_formula formula_files.inc formulas/*.py)

zeroword_library(field AS light FOLDERS library DEPENDS zeroword_kernels zeroword_primality)
zeroword_embed(zeroword_field templates.inc library/templates/*)

zeroword_library(kernels AS light
  FOLDERS ir limbs recipes machines/x86 machines/aarch64 machines/armv7 .
  DEPENDS zeroword_number zeroword_proof OpenSSL::Crypto ${CMAKE_DL_LIBS})
zeroword_embed(zeroword_kernels guest_runtime.inc run/guest/guest.c.in machines/*/*.S.in)
