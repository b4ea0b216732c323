#include "library.h"

#include <embree3/rtcore.h>

#include <cmath>

#ifdef __SSE__
#include <xmmintrin.h>
#endif

namespace
{

/* Embree's manual asks for this mode on x86. */
struct FlushedSubnormals {
#ifdef __SSE__
    FlushedSubnormals()
    {
        _mm_setcsr(before | 0x8040);
    }
    ~FlushedSubnormals()
    {
        _mm_setcsr(before);
    }
    const unsigned before = _mm_getcsr();
#endif
};

/* One ray at a time, or all of them as a stream that Embree may gather into packets. */
enum class Feed { single, stream };

class RayTrial : public Trial
{
  public:
    RayTrial(const RayCasts &problem, Feed feed, RTCSceneFlags flags, RTCBuildQuality quality)
        : problem(problem), feed(feed), device(rtcNewDevice("threads=1")),
          scene(rtcNewScene(device)), rays(problem.origins.size())
    {
        const Mesh &mesh = problem.mesh;
        RTCGeometry geometry = rtcNewGeometry(device, RTC_GEOMETRY_TYPE_TRIANGLE);
        auto *coordinate = static_cast<float *>(
            rtcSetNewGeometryBuffer(geometry, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3,
                                    3 * sizeof(float), mesh.vertices.size()));
        for (const carom_vec3 &vertex : mesh.vertices)
            for (const double value : {vertex.x, vertex.y, vertex.z}) *coordinate++ = float(value);
        std::copy(mesh.triangles.begin(), mesh.triangles.end(),
                  static_cast<Triangle *>(
                      rtcSetNewGeometryBuffer(geometry, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3,
                                              sizeof(Triangle), mesh.triangles.size())));
        rtcCommitGeometry(geometry);
        rtcAttachGeometry(scene, geometry);
        rtcReleaseGeometry(geometry);
        rtcSetSceneFlags(scene, flags);
        rtcSetSceneBuildQuality(scene, quality);
        rtcCommitScene(scene);
    }
    ~RayTrial() override
    {
        rtcReleaseScene(scene);
        rtcReleaseDevice(device);
    }
    void prepare() override
    {
        for (size_t i = 0; i < rays.size(); i++) {
            const carom_vec3 o = problem.origins[i], d = problem.directions[i];
            rays[i].ray = {float(o.x), float(o.y), float(o.z), 0,   float(d.x), float(d.y),
                           float(d.z), 0,          INFINITY,   ~0U, 0,          0};
            rays[i].hit.geomID = RTC_INVALID_GEOMETRY_ID;
        }
    }
    void run() override
    {
        [[maybe_unused]] const FlushedSubnormals flushed;
        RTCIntersectContext context;
        rtcInitIntersectContext(&context);
        if (feed == Feed::stream)
            rtcIntersect1M(scene, &context, rays.data(), unsigned(rays.size()), sizeof rays[0]);
        else
            for (RTCRayHit &ray : rays) rtcIntersect1(scene, &context, &ray);
    }
    Answers answers() const override
    {
        Answers lengths;
        for (const RTCRayHit &ray : rays)
            lengths.push_back(ray.hit.geomID == RTC_INVALID_GEOMETRY_ID ? RayCasts::no_hit
                                                                        : ray.ray.tfar);
        return lengths;
    }

  private:
    const RayCasts &problem;
    Feed feed;
    RTCDevice device;
    RTCScene scene;
    std::vector<RTCRayHit> rays;
};

class Embree : public Library
{
  public:
    std::string version() const override { return RTC_VERSION_STRING; }
    Settings ray_casts(const RayCasts &problem) const override
    {
        constexpr RTCSceneFlags fast = RTC_SCENE_FLAG_NONE, robust = RTC_SCENE_FLAG_ROBUST;
        constexpr RTCBuildQuality high = RTC_BUILD_QUALITY_HIGH, medium = RTC_BUILD_QUALITY_MEDIUM;
        return {setting<RayTrial>("high quality", problem, Feed::single, fast, high),
                setting<RayTrial>("medium quality", problem, Feed::single, fast, medium),
                setting<RayTrial>("stream", problem, Feed::stream, fast, high),
                setting<RayTrial>("robust", problem, Feed::single, robust, high)};
    }
};

} // namespace

const Library *bench_peer()
{
    static const Embree peer;
    return &peer;
}
