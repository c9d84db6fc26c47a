// The include file of an imaginary engine: what the generated shaders call at their leaves.
struct Light { vec4 position_range; vec4 color_power; vec4 direction_cone; mat4 to_shadow; };
struct Material { vec3 albedo; float metal; vec3 emissive; float roughness; };
struct Surface { vec3 position; vec3 normal; vec3 view; vec2 uv; Material material; };

layout(binding = 0) uniform Frame {
    mat4 to_clip; mat4 to_world; vec3 eye; float time; vec2 texel; int light_count; int taps;
} frame;
layout(binding = 1) uniform Parameters { vec4 vectors[256]; ivec4 modes[16]; } parameters;
layout(binding = 2) readonly buffer Lights { Light lights[]; };
layout(binding = 3) uniform sampler2D maps[12];
layout(binding = 4) uniform sampler2DShadow shadow_map;
layout(binding = 5) uniform samplerCube sky;

const float PI = 3.14159265;

float saturate(float x) { return clamp(x, 0.0, 1.0); }
float square(float x) { return x * x; }
float luminance(vec3 color) { return dot(color, vec3(0.2126, 0.7152, 0.0722)); }
float remap(float x, vec2 range) { return saturate((x - range.x) / max(range.y - range.x, 1e-4)); }
vec3 desaturate(vec3 color, float amount) { return mix(color, vec3(luminance(color)), amount); }
vec3 to_linear(vec3 color) { return pow(max(color, vec3(0.0)), vec3(2.2)); }
vec3 tone_map(vec3 color) { vec3 x = max(color, vec3(0.0)); return x / (1.0 + luminance(x)); }
vec2 pan(vec2 uv, vec2 speed) { return uv + fract(speed * frame.time); }
vec4 premultiply(vec4 color) { color.rgb *= color.a; return color; }

vec3 safe_normalize(vec3 v) {
    float squared = dot(v, v);
    if (squared < 1e-8) return vec3(0.0, 0.0, 1.0);
    return v * inversesqrt(squared);
}

vec3 unpack_normal(vec4 texel) {
    vec3 normal;
    normal.xy = texel.xy * 2.0 - 1.0;
    normal.z = sqrt(saturate(1.0 - dot(normal.xy, normal.xy)));
    return normal;
}

vec2 rotate(vec2 uv, float angle) {
    float s = sin(angle), c = cos(angle);
    return mat2(c, s, -s, c) * (uv - 0.5) + 0.5;
}

vec2 project(vec3 position) {
    vec4 clip = frame.to_clip * vec4(position, 1.0);
    return clip.xy / clip.w * 0.5 + 0.5;
}

float hash(vec2 cell) {
    uvec2 bits = uvec2(ivec2(cell)) * uvec2(2654435761u, 40503u);
    uint mixed = bits.x ^ bits.y;
    mixed ^= mixed >> 15;
    return float(mixed & 0xffffu) / 65535.0;
}

float value_noise(vec2 uv) {
    vec2 cell = floor(uv), t = smoothstep(0.0, 1.0, fract(uv));
    float low = mix(hash(cell), hash(cell + vec2(1.0, 0.0)), t.x);
    float high = mix(hash(cell + vec2(0.0, 1.0)), hash(cell + 1.0), t.x);
    return mix(low, high, t.y);
}

vec3 fresnel(vec3 head_on, float cosine) {
    float away = 1.0 - saturate(cosine);
    return head_on + (1.0 - head_on) * square(square(away)) * away;
}

float shadow(Light light, vec3 position) {
    vec4 at = light.to_shadow * vec4(position, 1.0);
    if (at.w <= 0.0) return 1.0;
    float lit = 0.0;
    for (int tap = 0; tap < 4; tap++) {
        vec2 offset = (vec2(tap & 1, tap >> 1) - 0.5) * frame.texel;
        lit += textureLod(shadow_map, at.xyz / at.w + vec3(offset, 0.0), 0.0);
    }
    return lit / 4.0;
}

bool reach(Light light, vec3 position, out vec3 direction, out float falloff) {
    vec3 offset = light.position_range.xyz - position;
    direction = safe_normalize(offset);
    falloff = square(saturate(1.0 - length(offset) / light.position_range.w));
    if (light.direction_cone.w > 0.0)
        falloff *= remap(dot(-direction, light.direction_cone.xyz), vec2(light.direction_cone.w, 1));
    return falloff > 0.0;
}

vec3 reflectance(Surface surface, vec3 direction) {
    Material material = surface.material;
    vec3 halfway = safe_normalize(direction + surface.view);
    float facing = saturate(dot(surface.normal, direction));
    float alpha = square(square(material.roughness));
    float spread = alpha / (PI * square(square(dot(surface.normal, halfway)) * (alpha - 1.0) + 1.0));
    vec3 mirror = fresnel(mix(vec3(0.04), material.albedo, material.metal), dot(halfway, direction));
    return (material.albedo * (1.0 - material.metal) / PI + mirror * spread * 0.25) * facing;
}

vec3 direct_light(Surface surface) {
    vec3 sum = surface.material.emissive;
    for (int i = 0; i < frame.light_count; i++) {
        Light light = lights[i];
        vec3 direction;
        float falloff;
        if (!reach(light, surface.position, direction, falloff)) continue;
        falloff *= shadow(light, surface.position) * light.color_power.w;
        sum += reflectance(surface, direction) * light.color_power.rgb * falloff;
    }
    return sum;
}

vec3 sky_light(Surface surface) {
    vec3 ray = reflect(-surface.view, surface.normal);
    vec3 seen = textureLod(sky, ray, surface.material.roughness * 8.0).rgb;
    return seen * fresnel(surface.material.albedo, dot(surface.normal, surface.view));
}

Surface make_surface(vec3 position, vec3 normal, vec2 uv) {
    Material plain = Material(vec3(0.5), 0.0, vec3(0.0), 0.5);
    return Surface(position, safe_normalize(normal), safe_normalize(frame.eye - position), uv, plain);
}
