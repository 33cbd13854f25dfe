add_subdirectory(additions)
add_subdirectory(products)
