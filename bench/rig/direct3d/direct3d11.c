#include "bench/rig/direct3d/direct3d.h"

/* First, so that the others define their GUIDs. */
#include <initguid.h>

#include <d3d11.h>
#include <d3dcompiler.h>

enum { TARGETS = 4, MAX_INPUTS = 32 };

typedef struct Direct3d {
    ID3D11Device *device;
    ID3D11DeviceContext *context;
} Direct3d;

static ID3D11Resource *create_texture(Direct3d d3d, DXGI_FORMAT format, UINT use)
{
    D3D11_TEXTURE2D_DESC shape = {.Width = TARGET_SIDE,
                                  .Height = TARGET_SIDE,
                                  .MipLevels = 1,
                                  .ArraySize = 1,
                                  .Format = format,
                                  .SampleDesc.Count = 1,
                                  .BindFlags = use};
    ID3D11Texture2D *texture;
    CHECK(ID3D11Device_CreateTexture2D(d3d.device, &shape, NULL, &texture));
    return (ID3D11Resource *)texture;
}

/* The driver would drop the code behind an output that has no target. */
static void bind_targets(Direct3d d3d)
{
    ID3D11RenderTargetView *colours[TARGETS];
    ID3D11DepthStencilView *depth;
    for (int i = 0; i < TARGETS; i++)
        CHECK(ID3D11Device_CreateRenderTargetView(
            d3d.device,
            create_texture(d3d, DXGI_FORMAT_R16G16B16A16_FLOAT, D3D11_BIND_RENDER_TARGET), NULL,
            &colours[i]));
    CHECK(ID3D11Device_CreateDepthStencilView(
        d3d.device, create_texture(d3d, DXGI_FORMAT_D32_FLOAT, D3D11_BIND_DEPTH_STENCIL), NULL,
        &depth));
    ID3D11DeviceContext_OMSetRenderTargets(d3d.context, TARGETS, colours, depth);
    D3D11_VIEWPORT viewport = {.Width = TARGET_SIDE, .Height = TARGET_SIDE, .MaxDepth = 1};
    ID3D11DeviceContext_RSSetViewports(d3d.context, 1, &viewport);
    ID3D11DeviceContext_IASetPrimitiveTopology(d3d.context, D3D11_PRIMITIVE_TOPOLOGY_TRIANGLELIST);
}

static void bind_attributes(Direct3d d3d, Bytecode vertex)
{
    static const DXGI_FORMAT formats[] = {
        [D3D_REGISTER_COMPONENT_UINT32] = DXGI_FORMAT_R32G32B32A32_UINT,
        [D3D_REGISTER_COMPONENT_SINT32] = DXGI_FORMAT_R32G32B32A32_SINT,
        [D3D_REGISTER_COMPONENT_FLOAT32] = DXGI_FORMAT_R32G32B32A32_FLOAT,
    };
    ID3D11ShaderReflection *shader;
    D3D11_SHADER_DESC description;
    D3D11_INPUT_ELEMENT_DESC elements[MAX_INPUTS];
    UINT count = 0;
    CHECK(D3DReflect(vertex.data, vertex.size, &IID_ID3D11ShaderReflection, (void **)&shader));
    CHECK(shader->lpVtbl->GetDesc(shader, &description));
    for (UINT i = 0; i < description.InputParameters; i++) {
        D3D11_SIGNATURE_PARAMETER_DESC input;
        CHECK(shader->lpVtbl->GetInputParameterDesc(shader, i, &input));
        if (input.SystemValueType == D3D_NAME_UNDEFINED)
            elements[count++] = (D3D11_INPUT_ELEMENT_DESC){
                .SemanticName = input.SemanticName,
                .SemanticIndex = input.SemanticIndex,
                .Format = formats[input.ComponentType],
                .AlignedByteOffset = D3D11_APPEND_ALIGNED_ELEMENT,
            };
    }
    ID3D11InputLayout *layout = NULL;
    if (count > 0)
        CHECK(ID3D11Device_CreateInputLayout(d3d.device, elements, count, vertex.data, vertex.size,
                                             &layout));
    ID3D11DeviceContext_IASetInputLayout(d3d.context, layout);
    shader->lpVtbl->Release(shader);
}

static void draw(Direct3d d3d, const Job *job)
{
    ID3D11VertexShader *vertex;
    ID3D11PixelShader *pixel;
    CHECK(ID3D11Device_CreateVertexShader(d3d.device, job->vertex.data, job->vertex.size, NULL,
                                          &vertex));
    CHECK(
        ID3D11Device_CreatePixelShader(d3d.device, job->pixel.data, job->pixel.size, NULL, &pixel));
    bind_attributes(d3d, job->vertex);
    ID3D11DeviceContext_VSSetShader(d3d.context, vertex, NULL, 0);
    ID3D11DeviceContext_PSSetShader(d3d.context, pixel, NULL, 0);
    ID3D11DeviceContext_Draw(d3d.context, 3, 0);
}

static void dispatch(Direct3d d3d, Bytecode code)
{
    ID3D11ComputeShader *compute;
    CHECK(ID3D11Device_CreateComputeShader(d3d.device, code.data, code.size, NULL, &compute));
    ID3D11DeviceContext_CSSetShader(d3d.context, compute, NULL, 0);
    ID3D11DeviceContext_Dispatch(d3d.context, 1, 1, 1);
}

void run_on_direct3d11(const Job *jobs, size_t count)
{
    Direct3d d3d;
    CHECK(D3D11CreateDevice(NULL, D3D_DRIVER_TYPE_HARDWARE, NULL, 0, NULL, 0, D3D11_SDK_VERSION,
                            &d3d.device, NULL, &d3d.context));
    bind_targets(d3d);
    for (const Job *job = jobs; job < jobs + count; job++) {
        if (job->compute.size > 0)
            dispatch(d3d, job->compute);
        else
            draw(d3d, job);
    }
    ID3D11DeviceContext_Flush(d3d.context);
    wait_until_idle();
}
