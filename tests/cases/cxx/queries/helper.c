int c_helper(int code)
{
    return code + 1;
}
