struct state;
int setup(struct state *state);
int main(void)
{
    return setup(0);
}
