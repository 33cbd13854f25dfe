zeroword_library(proof AS light FOLDERS . DEPENDS zeroword_number absl::strings)
zeroword_embed(zeroword_proof frames.inc frames/*)
