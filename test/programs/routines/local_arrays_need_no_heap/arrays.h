// Each routine sums `seed + k` for k below `n`, by way of local arrays.
#pragma acc routine seq
long by_lane(int n, int seed);
#pragma acc routine seq
long by_lane_fixed(int seed);
#pragma acc routine seq
long by_recursion(int n, int seed, int depth);
#pragma acc routine vector
long by_vector(int n, int seed);
#pragma acc routine worker
long by_worker(int n, int seed);
#pragma acc routine gang
void by_gang(int n, int count, long *sums);
// Its calls nest, and their arrays together exceed any shared memory.
#pragma acc routine vector
long by_chain(int seed);

enum { FIXED = 6000, LINK = 250, LINKS = 8 };
