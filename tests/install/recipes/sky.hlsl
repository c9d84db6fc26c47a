Texture2D image : register(t0);
SamplerState linear_filter : register(s1);

struct Material {
    Texture2D image;
    SamplerState how;
};

float4 tint(Material material, float2 place)
{
    return material.image.Sample(material.how, place);
}

float4 main(float2 place : TEXCOORD) : SV_Target
{
    Material material;
    material.image = image;
    material.how = linear_filter;
    return tint(material, place);
}
