vec4 tint(float strength)
{
    return vec4(0.125 * strength);
}
