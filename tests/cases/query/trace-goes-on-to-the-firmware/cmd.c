static int mlx5_cmd_invoke(int *in)
{
    return *in;
}

int mlx5_cmd_exec(int *in)
{
    return mlx5_cmd_invoke(in);
}
