/* PGI's compilers needed this header for the maths library in kernels. */
#include <math.h>
