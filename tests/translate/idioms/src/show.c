#include <stdio.h>

void show(const char* title, const int* new) {
  printf("%s %d %d %d %d\n", title, new[0], new[1], new[2], new[3]);
}
