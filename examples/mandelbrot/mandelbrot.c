/* Draws the Mandelbrot set into a PGM file.

   usage: mandelbrot [SIZE [whole|blocks|queues [FILE]]]

   Downloading the picture takes a GPU longer than computing it. The three
   variants lead step by step to doing both at once. */
#include "pixel.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { BLOCKS = 16, QUEUES = 3 };

static void draw_whole(int size, unsigned char *image) {
#pragma acc parallel loop copyout(image[0:size * size])
  for (int row = 0; row < size; row++)
    for (int column = 0; column < size; column++)
      image[row * size + column] = pixel(column, row, size);
}

static void draw_in_blocks(int size, unsigned char *image) {
#pragma acc data create(image[0:size * size])
  for (int block = 0; block < BLOCKS; block++) {
    const int first = block * size / BLOCKS, end = (block + 1) * size / BLOCKS;
#pragma acc parallel loop
    for (int row = first; row < end; row++)
      for (int column = 0; column < size; column++)
        image[row * size + column] = pixel(column, row, size);
#pragma acc update self(image[first * size:(end - first) * size])
  }
}

static void draw_on_queues(int size, unsigned char *image) {
#pragma acc data create(image[0:size * size])
  {
    for (int block = 0; block < BLOCKS; block++) {
      const int first = block * size / BLOCKS;
      const int end = (block + 1) * size / BLOCKS;
#pragma acc parallel loop async(block % QUEUES)
      for (int row = first; row < end; row++)
        for (int column = 0; column < size; column++)
          image[row * size + column] = pixel(column, row, size);
#pragma acc update self(image[first * size:(end - first) * size]) \
    async(block % QUEUES)
    }
#pragma acc wait
  }
}

/* Recomputes a sample on the host. Devices round differently, which can move
   a rare pixel on the set's edge. */
static int matches_host(int size, const unsigned char *image) {
  long sampled = 0, different = 0;
  for (int row = 0; row < size; row++)
    for (int column = row % 13; column < size; column += 13) {
      sampled++;
      different += image[row * size + column] != pixel(column, row, size);
    }
  return different <= sampled / 100000;
}

static int save(const char *path, int size, const unsigned char *image) {
  FILE *file = fopen(path, "wb");
  if (!file)
    return 0;
  fprintf(file, "P5\n%d %d\n255\n", size, size);
  const size_t rows = fwrite(image, size, size, file);
  return fclose(file) == 0 && rows == (size_t)size;
}

static double seconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec + 1e-9 * now.tv_nsec;
}

int main(int argc, char **argv) {
  const int size = argc > 1 ? atoi(argv[1]) : 4096;
  const char *variant = argc > 2 ? argv[2] : "queues";
  const char *path = argc > 3 ? argv[3] : "mandelbrot.pgm";
  void (*draw)(int, unsigned char *) =
      !strcmp(variant, "whole")    ? draw_whole
      : !strcmp(variant, "blocks") ? draw_in_blocks
      : !strcmp(variant, "queues") ? draw_on_queues
                                   : NULL;
  if (size < BLOCKS || size > 46340 || !draw) {
    fputs("usage: mandelbrot [SIZE [whole|blocks|queues [FILE]]]\n"
          "SIZE is from 16 to 46340.\n",
          stderr);
    return 2;
  }

  unsigned char *image = malloc(size * size);
  if (!image) {
    perror("mandelbrot");
    return 1;
  }
  /* No pixel has this grey, so one that is never drawn fails the check. */
  memset(image, 1, size * size);

  printf("Mandelbrot set on %d x %d pixels, %s\n", size, size, variant);
#pragma acc init
  const double start = seconds();
  draw(size, image);
  printf("time: %.4f s\n", seconds() - start);

  if (!save(path, size, image)) {
    perror(path);
    return 1;
  }
  printf("wrote %s\n", path);
  const int right = matches_host(size, image);
  free(image);
  puts(right ? "ok" : "WRONG: the picture differs from the host's");
  return !right;
}
