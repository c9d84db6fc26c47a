// The positions and the cluster of a query's candidate change each time it proceeds.
// @env vulkan1.3
// @always OpRayQueryGetIntersectionTriangleVertexPositionsKHR
// @always OpRayQueryGet(Intersection)?ClusterIdNV
// @check OpRayQueryGetIntersectionTriangleVertexPositionsKHR
// @check OpRayQueryProceedKHR
// @check OpRayQueryGetIntersectionTriangleVertexPositionsKHR
// @norun the runner makes no acceleration structures
#version 460
#extension GL_EXT_ray_query : require
#extension GL_EXT_ray_tracing_position_fetch : require
#extension GL_NV_cluster_acceleration_structure : require
layout(binding = 0) uniform accelerationStructureEXT scene;
layout(binding = 1) buffer Data { vec3 distance; int clusters; };

void main()
{
    rayQueryEXT query;
    vec3 first[3], second[3];
    rayQueryInitializeEXT(query, scene, 0, 255, vec3(0), 0, vec3(1), 9);
    rayQueryProceedEXT(query);
    rayQueryGetIntersectionTriangleVertexPositionsEXT(query, false, first);
    int cluster = rayQueryGetIntersectionClusterIdNV(query, false);
    rayQueryProceedEXT(query);
    rayQueryGetIntersectionTriangleVertexPositionsEXT(query, false, second);
    distance = second[2] - first[2];
    clusters = rayQueryGetIntersectionClusterIdNV(query, false) - cluster;
}
