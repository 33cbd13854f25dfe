/* For programs that answer lines of "NAME A B" with bytes. A and B are bytes in hexadecimal, or "-" for none. Each
 * gets memory of exactly its size, so that a sanitizer sees any access beyond it. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static char name[32];
static uint8_t *first, *second;
static size_t first_size, second_size;

static size_t read_bytes(uint8_t **bytes) {
  static char text[1 << 17];
  size_t size;
  if (scanf("%131071s", text) != 1) exit(2);
  size = strlen(text) / 2;
  free(*bytes);
  *bytes = malloc(size);
  for (size_t i = 0; i < size; i++) {
    const char pair[] = {text[2 * i], text[2 * i + 1], 0};
    (*bytes)[i] = (uint8_t)strtoul(pair, NULL, 16);
  }
  return size;
}

static int read_line(void) {
  if (scanf("%31s", name) != 1) return 0;
  first_size = read_bytes(&first);
  second_size = read_bytes(&second);
  return 1;
}

static int is_named(const char *text) { return strcmp(name, text) == 0; }

static void print_bytes(const uint8_t *bytes, size_t size) {
  for (size_t i = 0; i < size; i++) printf("%02x", bytes[i]);
}
