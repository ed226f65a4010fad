// The workloads as Eigen Tensor expressions on a thread pool, behind a C interface.
#define EIGEN_USE_THREADS
#include <unsupported/Eigen/CXX11/Tensor>

#include <array>
#include <cmath>
#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <vector>

// A workload's operands are its inputs, in order, and then its output. Each is aligned to 64 bytes.
struct Operand {
    void *data;
    int64_t shape[4];
};

namespace
{

using Eigen::Index;
using Eigen::IndexList;
template <Index value> using Fixed = Eigen::type2index<value>;
template <int rank> using Shape = Eigen::DSizes<Index, rank>;

std::unique_ptr<Eigen::ThreadPool> pool;
std::unique_ptr<Eigen::ThreadPoolDevice> device;

// Axes that are known when compiling select Eigen's vectorised reductions and broadcasts.
const IndexList<Fixed<0>> down_columns;
const IndexList<Fixed<1>> along_rows;

template <int rank, typename T = float> auto view(const Operand &operand)
{
    Shape<rank> shape;
    for (int axis = 0; axis < rank; axis++)
        shape[axis] = operand.shape[axis];
    using Tensor = Eigen::Tensor<T, rank, Eigen::RowMajor>;
    return Eigen::TensorMap<Tensor, Eigen::Aligned64>(static_cast<T *>(operand.data), shape);
}

using Vector = Eigen::Tensor<float, 1, Eigen::RowMajor>;

// Repeats each of a vector's values along a row of `like`.
template <typename Values> auto per_row(const Values &values, const Operand &like)
{
    IndexList<Index, Fixed<1>> column;
    IndexList<Fixed<1>, Index> copies;
    column.set(0, like.shape[0]);
    copies.set(1, like.shape[1]);
    return values.reshape(column).broadcast(copies);
}

// Repeats each of a vector's values down a column of `like`.
template <typename Values> auto per_column(const Values &values, const Operand &like)
{
    IndexList<Fixed<1>, Index> row;
    IndexList<Index, Fixed<1>> copies;
    row.set(1, like.shape[1]);
    copies.set(0, like.shape[0]);
    return values.reshape(row).broadcast(copies);
}

void copy(const Operand *o)
{
    view<1>(o[1]).device(*device) = view<1>(o[0]) + 1.0f;
}

void triad(const Operand *o)
{
    view<1>(o[2]).device(*device) = 2.5f * view<1>(o[0]) + view<1>(o[1]);
}

void gelu(const Operand *o)
{
    auto x = view<1>(o[0]);
    view<1>(o[1]).device(*device) =
        0.5f * x * (1.0f + (0.7978845608f * (x + 0.044715f * x * x * x)).tanh());
}

void arc(const Operand *o)
{
    auto lat1 = view<1, double>(o[0]), lon1 = view<1, double>(o[1]);
    auto lat2 = view<1, double>(o[2]), lon2 = view<1, double>(o[3]);
    Eigen::internal::scalar_sin_op<double> sin;
    Eigen::internal::scalar_cos_op<double> cos;
    auto distance = [](double a) {
        return 2 * 6371.0 * std::atan2(std::sqrt(a), std::sqrt(1 - a));
    };
    view<1, double>(o[4]).device(*device) =
        (((lat2 - lat1) * 0.5).unaryExpr(sin).square() +
         lat1.unaryExpr(cos) * lat2.unaryExpr(cos) * ((lon2 - lon1) * 0.5).unaryExpr(sin).square())
            .unaryExpr(distance);
}

void dot(const Operand *o)
{
    view<0>(o[2]).device(*device) = (view<1>(o[0]) * view<1>(o[1])).sum();
}

void colsum(const Operand *o)
{
    view<1>(o[1]).device(*device) = view<2>(o[0]).square().sum(down_columns);
}

// Eigen sums down columns with a long stride. In bands of rows, each band stays in the cache.
void colsum_in_bands(const Operand *o)
{
    Index rows = o[0].shape[0], band = rows % 16 ? 1 : 16;
    auto x = view<3>({o[0].data, {rows / band, band, o[0].shape[1]}});
    view<1>(o[1]).device(*device) = x.square().sum(along_rows).eval().sum(down_columns);
}

void argmax(const Operand *o)
{
    view<1, Index>(o[1]).device(*device) = view<2>(o[0]).argmax(1);
}

void softmax(const Operand *o)
{
    auto x = view<2>(o[0]), y = view<2>(o[1]);
    Vector peak(x.dimension(0)), scale(x.dimension(0));
    peak.device(*device) = x.maximum(along_rows);
    y.device(*device) = (x - per_row(peak, o[0])).exp();
    scale.device(*device) = y.sum(along_rows).inverse();
    y.device(*device) = y * per_row(scale, o[0]);
}

void layernorm(const Operand *o)
{
    auto x = view<2>(o[0]), y = view<2>(o[3]);
    auto gain = view<1>(o[1]), bias = view<1>(o[2]);
    Vector mean(x.dimension(0)), scale(x.dimension(0));
    mean.device(*device) = x.mean(along_rows);
    auto centred = x - per_row(mean, o[0]);
    scale.device(*device) = (centred.square().mean(along_rows) + 1e-5f).rsqrt();
    y.device(*device) =
        centred * per_row(scale, o[0]) * per_column(gain, o[0]) + per_column(bias, o[0]);
}

void transpose(const Operand *o)
{
    view<2>(o[2]).device(*device) = view<2>(o[0]) + view<2>(o[1]).shuffle(Shape<2>(1, 0));
}

void nearest(const Operand *o)
{
    Index points = o[0].shape[0], centres = o[1].shape[0], width = o[0].shape[1];
    auto x = view<3>({o[0].data, {points, 1, width}}),
         c = view<3>({o[1].data, {1, centres, width}});
    view<1, Index>(o[2]).device(*device) =
        (x.broadcast(Shape<3>(1, centres, 1)) - c.broadcast(Shape<3>(points, 1, 1)))
            .square()
            .sum(IndexList<Fixed<2>>())
            .argmin(1);
}

// Eigen has no roll. Cut at the first and last plane of each axis, the volume falls into 27 boxes,
// and within a box each neighbour is a plain slice.
void laplace(const Operand *o)
{
    auto u = view<3, double>(o[0]), result = view<3, double>(o[1]);
    for (int box = 0; box < 27; box++) {
        Shape<3> start, size;
        for (int axis = 0, parts = box; axis < 3; axis++, parts /= 3) {
            const Index cuts[] = {0, 1, u.dimension(axis) - 1, u.dimension(axis)};
            start[axis] = cuts[parts % 3];
            size[axis] = cuts[parts % 3 + 1] - start[axis];
        }
        auto at = [&](int axis, Index step) {
            Shape<3> moved = start;
            moved[axis] = (start[axis] + step + u.dimension(axis)) % u.dimension(axis);
            return u.slice(moved, size);
        };
        result.slice(start, size).device(*device) =
            at(0, -1) + at(0, 1) + at(1, -1) + at(1, 1) + at(2, -1) + at(2, 1) - 6.0 * at(0, 0);
    }
}

void conv5(const Operand *o)
{
    view<2>(o[2]).device(*device) = view<2>(o[0]).convolve(view<2>(o[1]), Shape<2>(0, 1));
}

void pool_by_patches(const Operand *o)
{
    auto result = view<4>(o[1]);
    result.device(*device) = view<4>(o[0])
                                 .extract_image_patches(3, 3, 2, 2, 1, 1, Eigen::PADDING_VALID)
                                 .maximum(IndexList<Fixed<2>, Fixed<3>>())
                                 .reshape(result.dimensions());
}

void dense(const Operand *o)
{
    auto bias = view<1>(o[2]);
    auto result = view<2>(o[3]);
    const std::array<Eigen::IndexPair<Index>, 1> inner = {{{1, 0}}};
    result.device(*device) = view<2>(o[0]).contract(view<2>(o[1]), inner);
    result.device(*device) = (result + per_column(bias, o[3])).cwiseMax(0.0f);
}

// A block of points at a time, so that the nine cofactors stay in the cache.
void geometry(const Operand *o)
{
    constexpr Index block = 128;
    using Column = Eigen::Array<double, Eigen::Dynamic, 1, 0, block>;
    const Index points = o[0].shape[1];
    auto run = [&](Index first, Index count) {
        auto row = [&](int operand, Index k) {
            double *data = static_cast<double *>(o[operand].data);
            return Eigen::Map<Eigen::ArrayXd>(data + k * points + first, count);
        };
        auto J = [&](int i, int j) { return row(0, i % 3 * 3 + j % 3); };
        Column A[3][3];
        for (int i = 0; i < 3; i++)
            for (int j = 0; j < 3; j++)
                A[j][i] = J(i + 1, j + 1) * J(i + 2, j + 2) - J(i + 1, j + 2) * J(i + 2, j + 1);
        Column scale = row(1, 0) / (J(0, 0) * A[0][0] + J(0, 1) * A[1][0] + J(0, 2) * A[2][0]);
        const int pairs[6][2] = {{0, 0}, {1, 1}, {2, 2}, {1, 2}, {0, 2}, {0, 1}};
        for (int k = 0; k < 6; k++) {
            const Column *a = A[pairs[k][0]], *b = A[pairs[k][1]];
            row(2, k) = scale * (a[0] * b[0] + a[1] * b[1] + a[2] * b[2]);
        }
    };
    device->parallelFor(points, Eigen::TensorOpCost(80, 48, 20), [&](Index first, Index end) {
        for (; first < end; first += block)
            run(first, std::min(block, end - first));
    });
}

// Too small to be worth the pool.
void tiny(const Operand *o)
{
    auto x = view<1>(o[0]), y = view<1>(o[1]);
    view<1>(o[2]) = (x * x + y * y).sqrt();
}

const std::map<std::string, std::vector<void (*)(const Operand *)>> forms = {
    {"copy", {copy}},
    {"triad", {triad}},
    {"gelu", {gelu}},
    {"arc", {arc}},
    {"dot", {dot}},
    {"colsum", {colsum, colsum_in_bands}},
    {"argmax", {argmax}},
    {"softmax", {softmax}},
    {"layernorm", {layernorm}},
    {"transpose", {transpose}},
    {"nearest", {nearest}},
    {"laplace", {laplace}},
    {"conv5", {conv5}},
    {"pool", {pool_by_patches}},
    {"dense", {dense}},
    {"geometry", {geometry}},
    {"tiny", {tiny}},
};

} // namespace

extern "C" {

const char *eigen_version()
{
    static const std::string version =
        std::to_string(EIGEN_WORLD_VERSION) + "." + std::to_string(EIGEN_MAJOR_VERSION) + "." +
        std::to_string(EIGEN_MINOR_VERSION) + " with " + Eigen::SimdInstructionSetsInUse();
    return version.c_str();
}

void eigen_start(int threads)
{
    pool = std::make_unique<Eigen::ThreadPool>(threads);
    device = std::make_unique<Eigen::ThreadPoolDevice>(pool.get(), threads);
}

int eigen_form_count(const char *workload)
{
    return forms.count(workload) ? static_cast<int>(forms.at(workload).size()) : 0;
}

void eigen_run(const char *workload, int form, const Operand *operands, int times)
{
    auto run = forms.at(workload).at(form);
    for (int i = 0; i < times; i++)
        run(operands);
}
}
