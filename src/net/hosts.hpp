#pragma once

#include "net/url.hpp"
