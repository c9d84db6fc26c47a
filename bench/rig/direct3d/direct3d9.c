#include "bench/rig/direct3d/direct3d.h"

#include <d3d9.h>

enum { SAMPLERS = 16, TEXTURE_COORDINATES = 8, VERTEX_SIZE = 16 };

static IDirect3DDevice9 *open_device(void)
{
    IDirect3D9 *direct3d = Direct3DCreate9(D3D_SDK_VERSION);
    HWND window = CreateWindowA("static", "rig", WS_POPUP, 0, 0, TARGET_SIDE, TARGET_SIDE, NULL,
                                NULL, NULL, NULL);
    D3DPRESENT_PARAMETERS parameters = {
        .Windowed = TRUE,
        .SwapEffect = D3DSWAPEFFECT_DISCARD,
        .EnableAutoDepthStencil = TRUE,
        .AutoDepthStencilFormat = D3DFMT_D24S8,
    };
    IDirect3DDevice9 *device;
    CHECK(IDirect3D9_CreateDevice(direct3d, D3DADAPTER_DEFAULT, D3DDEVTYPE_HAL, window,
                                  D3DCREATE_HARDWARE_VERTEXPROCESSING, &parameters, &device));
    return device;
}

/* DXVK specializes away what reads an empty sampler, and the driver what reads no attribute. */
static void bind_inputs(IDirect3DDevice9 *device)
{
    IDirect3DTexture9 *texture;
    CHECK(IDirect3DDevice9_CreateTexture(device, TARGET_SIDE, TARGET_SIDE, 1, 0, D3DFMT_A8R8G8B8,
                                         D3DPOOL_DEFAULT, &texture, NULL));
    for (DWORD i = 0; i < SAMPLERS; i++)
        CHECK(IDirect3DDevice9_SetTexture(device, i, (IDirect3DBaseTexture9 *)texture));

    const BYTE usages[] = {D3DDECLUSAGE_POSITION,    D3DDECLUSAGE_NORMAL,
                           D3DDECLUSAGE_TANGENT,     D3DDECLUSAGE_BINORMAL,
                           D3DDECLUSAGE_BLENDWEIGHT, D3DDECLUSAGE_BLENDINDICES,
                           D3DDECLUSAGE_COLOR};
    D3DVERTEXELEMENT9 elements[sizeof usages + TEXTURE_COORDINATES + 1], *next = elements;
    for (size_t i = 0; i < sizeof usages; i++)
        *next++ = (D3DVERTEXELEMENT9){.Type = D3DDECLTYPE_FLOAT4, .Usage = usages[i]};
    for (int i = 0; i < TEXTURE_COORDINATES; i++)
        *next++ = (D3DVERTEXELEMENT9){
            .Type = D3DDECLTYPE_FLOAT4, .Usage = D3DDECLUSAGE_TEXCOORD, .UsageIndex = (BYTE)i};
    *next = (D3DVERTEXELEMENT9)D3DDECL_END();
    IDirect3DVertexDeclaration9 *declaration;
    CHECK(IDirect3DDevice9_CreateVertexDeclaration(device, elements, &declaration));
    CHECK(IDirect3DDevice9_SetVertexDeclaration(device, declaration));
}

static void draw(IDirect3DDevice9 *device, const Job *job)
{
    static const char vertices[3 * VERTEX_SIZE];
    IDirect3DVertexShader9 *vertex;
    IDirect3DPixelShader9 *pixel;
    CHECK(IDirect3DDevice9_CreateVertexShader(device, job->vertex.data, &vertex));
    CHECK(IDirect3DDevice9_CreatePixelShader(device, job->pixel.data, &pixel));
    CHECK(IDirect3DDevice9_SetVertexShader(device, vertex));
    CHECK(IDirect3DDevice9_SetPixelShader(device, pixel));
    CHECK(IDirect3DDevice9_DrawPrimitiveUP(device, D3DPT_TRIANGLELIST, 1, vertices, VERTEX_SIZE));
}

static void flush(IDirect3DDevice9 *device)
{
    IDirect3DQuery9 *event;
    CHECK(IDirect3DDevice9_CreateQuery(device, D3DQUERYTYPE_EVENT, &event));
    CHECK(IDirect3DQuery9_Issue(event, D3DISSUE_END));
    CHECK(IDirect3DQuery9_GetData(event, NULL, 0, D3DGETDATA_FLUSH));
}

void run_on_direct3d9(const Job *jobs, size_t count)
{
    IDirect3DDevice9 *device = open_device();
    bind_inputs(device);
    CHECK(IDirect3DDevice9_BeginScene(device));
    for (size_t i = 0; i < count; i++)
        draw(device, &jobs[i]);
    CHECK(IDirect3DDevice9_EndScene(device));
    flush(device);
    wait_until_idle();
}
