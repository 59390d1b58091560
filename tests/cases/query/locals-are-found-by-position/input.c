#define TWICE(x) ((x) + (x))
struct pair { int n; };
void take(int *into);

int count(int n, void (*done)(int))
{
    struct pair pair;
    int *p = &n;

    pair.n = TWICE(n);
    for (int n = 0; n < 3; n++)
        take((int *)&n);
    if (n & 1) goto n;
    *p = n == 2 ? n : 0;
    n <<= 1;
    done(pair.n);
n:
    return n;
}
